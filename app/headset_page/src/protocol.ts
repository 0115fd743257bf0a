// The JSON between the page and the server. It mirrors pliant_app/headset/messages.py.

export type Vector = [number, number, number];
export type Placement = [...Vector, number, number, number, number];
export type Side = "left" | "right";
export const SIDES: Side[] = ["left", "right"];

/** In a frame with x forward, y left and z up. */
export interface Pose {
  position: Vector;
  quat_wxyz: [number, number, number, number];
}

export interface HandPose extends Pose {
  grip: number;
  fingers?: number[];
}

export interface Poses {
  version: 1;
  engaged: boolean;
  head: Pose;
  left_hand?: HandPose;
  right_hand?: HandPose;
  time_s: number;
  reach_m: number;
  recentre_count: number;
}

export type ActionName =
  "hold" | "stop" | "resume" | "softer" | "stiffer" | "record" | "good" | "bad" | "proceed" | "hidden";

export type PageMessage =
  | { type: "login"; code?: string; token?: string }
  | { type: "frame"; poses: Poses; eye_height: number; walk: Vector; latched: boolean }
  | { type: "action"; name: ActionName }
  | { type: "ping"; time_s: number };

export interface Shape {
  kind: string;
  body: number;
  size: Vector;
  pose: Placement;
  colour: Vector;
}

type ColourName = "background" | "panel" | "raised" | "border" | "text" | "muted";
export type Theme = Record<ColourName | "accent" | "good" | "warning" | "danger", string> &
  Record<string, string | undefined>;

export interface Welcome {
  type: "welcome";
  token: string;
  shapes: Shape[];
  site_colours: string[];
  theme: Theme;
}

export interface Figure {
  bodies: Placement[];
  sites: Vector[];
  targets: Vector[];
  arrows: Vector[];
  hand_forces_n: number[];
  hand_cues: number[];
  hand_stiffness: number;
}

export interface State {
  type: "state";
  mode: string;
  prompt: string;
  warning: string;
  engaged: boolean;
  idle: boolean;
  must_release: boolean;
  resumable: boolean;
  recording: boolean;
  rating: string;
  task: string;
  waiting: boolean;
  figure: Figure | null;
}

export type ServerMessage =
  Welcome | State | { type: "refusal"; reason: string } | { type: "ping"; time_s: number };
