<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="botscent" tests="7" failures="2" errors="0">
  <testsuite name="shop" tests="3" failures="0" errors="0" skipped="2" time="0.412" timestamp="2026-12-01T12:00:00Z">
    <testcase name="server-half" classname="shop"></testcase>
    <testcase name="page-script" classname="shop">
      <skipped message="skipped: no browser">no browser&#xA;Fix: Install one.</skipped>
    </testcase>
    <testcase name="probes" classname="shop">
      <skipped message="skipped: no browser">no browser&#xA;Fix: Install one.</skipped>
    </testcase>
  </testsuite>
  <testsuite name="blog" tests="4" failures="2" errors="0" skipped="1" time="0.412" timestamp="2026-12-01T12:00:00Z">
    <testcase name="reachable" classname="blog"></testcase>
    <testcase name="server-half" classname="blog">
      <skipped message="unknown: no entry">no entry&#xA;Cause: The transport is off.&#xA;Fix: Turn it on, if no shared cache stores the HTML of this site.&#xA;More: botscent explain no-entry</skipped>
    </testcase>
    <testcase name="page-script" classname="blog">
      <failure message="no page half" type="page-half-page-error">no page half&#xA;Detail: &lt;b&gt;100%&lt;/b&gt; 日本語のエラーメッセージはとても長いので折り返されます&#xA;Cause: A script threw.&#xA;Fix: Fix it.&#xA;More: botscent explain page-half-page-error</failure>
    </testcase>
    <testcase name="adapters" classname="blog">
      <failure message="apps/a,b/proxy.ts was replaced" type="proxy-replaced">apps/a,b/proxy.ts was replaced&#xA;Cause: Its code no longer runs.&#xA;Fix: Wrap it:&#xA;import { withBotscent } from &#39;botscent/next&#39;&#xA;export const proxy = withBotscent(guard)&#xA;More: botscent explain proxy-replaced</failure>
    </testcase>
  </testsuite>
  <testsuite name="old" tests="0" failures="0" errors="0" skipped="0" time="0" timestamp="2026-12-01T12:00:00Z"></testsuite>
</testsuites>
