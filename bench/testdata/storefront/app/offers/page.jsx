export default function Page() {
  return (
    <main>
      <style>{'@keyframes spin { to { transform: rotate(1turn) } }'}</style>
      <h1>Looking for offers</h1>
      <div style={{ width: 24, height: 24, borderTop: 'solid', borderRadius: '50%', animation: 'spin 1s linear infinite' }} />
    </main>
  );
}
