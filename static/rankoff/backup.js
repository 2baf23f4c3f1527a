// Holds on this device whatever the site has not saved, so that a reload loses nothing.

export function backupFor(seat, editor) {
  const prefix = `rankoff ${seat} `;
  // Storage may be full or forbidden. The text is still in the editor then.
  const quietly = (action) => {
    try {
      return action();
    } catch {
      return undefined;
    }
  };
  return {
    keep: (text, version) => quietly(() => {
      localStorage.setItem(prefix + editor, JSON.stringify({ text, version, at: Date.now() }));
      return true;
    }),
    drop: () => quietly(() => localStorage.removeItem(prefix + editor)),
    // The newest text that an earlier page left unsaved. Older ones wait for later visits.
    recover: (isSaved) => quietly(() => {
      const left = Object.keys(localStorage)
        .filter((key) => key.startsWith(prefix))
        .map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) }))
        .sort((a, b) => b.at - a.at);
      const found = left.find(({ text }) => !isSaved(text));
      for (const { key, text } of left) {
        if (text === found?.text || isSaved(text)) localStorage.removeItem(key);
      }
      return found;
    }),
  };
}
