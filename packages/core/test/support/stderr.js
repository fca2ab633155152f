/** Runs `work`, and returns what it wrote to stderr: each line parsed if it is JSON, and else as text. */
export async function captureStderr(work) {
  const written = [];
  process.stderr.write = (text) => written.push(String(text)) > 0;
  try {
    await work();
  } finally {
    delete process.stderr.write;
  }
  const lines = written.join('').split('\n').filter(Boolean);
  return lines.map((line) => (line.startsWith('{') ? JSON.parse(line) : line));
}
