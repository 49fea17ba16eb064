import { Component, type ReactNode } from "react";
import { messageOf } from "./action";
import { Button } from "./Button";
import { Problem } from "./Status";

interface BoundaryProps {
  /** What to draw instead, given the usual notice. */
  instead?: (notice: ReactNode) => ReactNode;
  children: ReactNode;
}

/** Keeps a fault in one part from blanking the page. */
export class Boundary extends Component<BoundaryProps, { problem: string | null }> {
  override state = { problem: null };

  static getDerivedStateFromError(error: unknown) {
    return { problem: messageOf(error) };
  }

  override render() {
    const { instead, children } = this.props;
    if (this.state.problem === null) return children;
    const reload = (
      <Button size="small" onClick={() => location.reload()}>
        Reload
      </Button>
    );
    const notice = <Problem actions={reload}>This part could not be drawn: {this.state.problem}</Problem>;
    return instead ? instead(notice) : notice;
  }
}
