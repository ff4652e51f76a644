'use client';
import { useEffect } from 'react';
import { start } from './dist/start.js';

/** @returns {null} */
export function Botscent() {
  useEffect(start, []);
  return null;
}
