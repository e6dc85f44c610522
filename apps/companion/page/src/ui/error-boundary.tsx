import { Component, type ReactNode } from "react";

interface Props {
  fallback(error: Error): ReactNode;
  children: ReactNode;
}

/** Catches a rendering error, so that it does not blank the window. React allows this only in a class. */
export class ErrorBoundary extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
