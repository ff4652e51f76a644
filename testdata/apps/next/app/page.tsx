export default function Page() {
  return <a href="/account">Account</a>;
}
