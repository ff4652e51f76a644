import { pages } from '../../pages';

export const dynamicParams = false;
export const generateStaticParams = () => pages;

export default async function Page({ params }: { params: Promise<{ slug: string }> }) {
  return <h1>{(await params).slug}</h1>;
}
