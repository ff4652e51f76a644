export const generateStaticParams = () => ['shoes', 'coats', 'about'].map((section) => ({ section }));

export default async function Page({ params }) {
  return <h1>{(await params).section}</h1>;
}
