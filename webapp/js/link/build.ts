/** The id of the build that this page belongs to. It is in the HTML, so that scripts change less often. */
export const BUILD = document.querySelector<HTMLMetaElement>('meta[name="talkboard-build"]')?.content ?? "";
