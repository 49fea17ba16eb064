import { useLayoutEffect } from "react";
import { useStored } from "./stored";

export type Theme = "system" | "light" | "dark";

/** The chosen theme, kept applied to the page. */
export function useTheme(): [Theme, (theme: Theme) => void] {
  const [theme, setTheme] = useStored<Theme>("theme", "system");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return [theme, setTheme];
}
