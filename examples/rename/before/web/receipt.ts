import { fmt } from "./money";

export function receiptLine(name: string, cents: number): string {
  return name.padEnd(24) + fmt(cents);
}
