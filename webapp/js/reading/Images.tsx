import { Dialog, showDialog } from "../ui";

/** Small pictures of one height, so that nothing moves when they arrive. A click shows one large. */
export function Images({ urls, label }: { urls: string[]; label: string }) {
  const enlarge = (url: string) =>
    showDialog(
      <Dialog title={label} size="large">
        <img className="entry-large" src={url} alt={label} />
      </Dialog>,
    );
  return (
    <div className="entry-images">
      {urls.map((url, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: they never move
        <button key={index} type="button" onClick={() => enlarge(url)}>
          <img src={url} alt={label} />
        </button>
      ))}
    </div>
  );
}
