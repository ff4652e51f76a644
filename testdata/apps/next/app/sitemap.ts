import { pages } from './pages';

export default function sitemap() {
  return pages.map(({ section, slug }) => ({ url: `https://shop.example/${section}/${slug}` }));
}
