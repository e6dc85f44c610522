import { BookOpen, Brain, FlaskConical, MessageSquare, Settings2 } from "lucide-react";

/** In the order of the sidebar, and of the keys 1 to 5. */
export const SCREENS = [
  { name: "Chat", path: "/chat", icon: MessageSquare },
  { name: "Skills", path: "/skills", icon: BookOpen },
  { name: "Trials", path: "/trials", icon: FlaskConical },
  { name: "Memory", path: "/memory", icon: Brain },
  { name: "Settings", path: "/settings", icon: Settings2 },
] as const;
