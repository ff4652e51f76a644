import Image from 'next/image';

export default function Page() {
  return (
    <main>
      <h1>New this season</h1>
      <Image src="/season.png" alt="" width={640} height={320} />
    </main>
  );
}
