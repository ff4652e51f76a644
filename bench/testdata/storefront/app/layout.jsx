import Link from 'next/link';
import { Vitals } from './report-vitals';

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <nav>
          <Link href="/">Home</Link> <Link href="/shoes">Shoes</Link> <Link href="/coats">Coats</Link> <Link href="/about">About</Link>
        </nav>
        {children}
        <Vitals />
      </body>
    </html>
  );
}
