/** What features use of the page. Start at feature.ts. */
export { attempt, useAwayReason, useBoard, useCard, useReadOnly } from "./board";
export { useCommands } from "./commands";
export type * from "./feature";
export {
  bringIntoView,
  clearSelection,
  lightArrow,
  openPanel,
  pickCards,
  pulseArrow,
  selectCard,
  selectPair,
  switchBoard,
  togglePanel,
  useNavigation,
} from "./navigation";
export { CARD, Satellite, Section } from "./parts";
export { setTitleCount } from "./title";
