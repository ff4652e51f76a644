'use client';
import { useReportWebVitals } from 'next/web-vitals';

/** @param {{name: string, value: number}} metric */
const report = ({ name, value }) => navigator.sendBeacon('/vitals', JSON.stringify({ name, value }));

export function Vitals() {
  useReportWebVitals(report);
  return null;
}
