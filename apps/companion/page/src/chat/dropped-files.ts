import { useEffect, useEffectEvent } from "react";

/** Takes the files that are dropped or pasted anywhere in the window. A browser would leave the app to show a dropped one. */
export function useDroppedFiles(onFiles: (files: File[]) => void): void {
  const take = useEffectEvent((event: Event, data: DataTransfer | null) => {
    if (!data?.files.length) return;
    event.preventDefault();
    onFiles([...data.files]);
  });
  useEffect(() => {
    const leaving = new AbortController();
    const options = { signal: leaving.signal };
    const onPaste = (event: ClipboardEvent): void => {
      // A spreadsheet puts a picture of the copied cells beside their text.
      const isText = ["text/plain", "text/html"].every((type) => event.clipboardData?.types.includes(type));
      if (!isText) take(event, event.clipboardData);
    };
    addEventListener("paste", onPaste, options);
    addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
      options,
    );
    addEventListener("drop", (event) => take(event, event.dataTransfer), options);
    return () => leaving.abort();
  }, []);
}
