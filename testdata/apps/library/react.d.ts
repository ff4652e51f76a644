export function Botscent(): null;
