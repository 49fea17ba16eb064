/** The contract between a card and the factory that draws its body. */
import type { Fields } from "../../client";
import type { Point } from "../dom";
import type { ShellApi } from "../index";
import type { Media } from "../media";

export interface CardSpec {
  id?: string;
  type: string;
  props?: Fields;
  slot?: string;
  at?: Point;
}

export interface Card {
  id: string;
  type: string;
  slot: string;
  at?: Point;
  el: HTMLElement;
  props: Fields;
  update(props: Fields): Card;
  remove(): boolean;
}

export interface FactoryContext {
  id: string;
  type: string;
  props: Fields;
  shell: ShellApi;
  emit(action: string, value?: unknown): void;
  upload(blob: Blob, source?: string): Promise<Media | null>;
}

export interface Body {
  el: Element;
  /** Without this, an update draws the body anew. */
  update?(props: Fields, patch: Fields): void;
  destroy?(): void;
}

export type Factory = (context: FactoryContext) => Element | Body;
