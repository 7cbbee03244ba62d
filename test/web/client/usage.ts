// What the compiler must infer and refuse in a game. It is only checked, and never run.
import { type Client, connect, type Id, type Outcome } from "@replicate/client";
import { type Player, type Refusal, schema, type Tables } from "./yard.net.js";

const client: Client<Tables> = await connect(schema, new URL("http://localhost:1"), { hello: { name: "Ada" } });
export const players: Map<Id<"Player">, Player> = client.shown("Player");
export const bought: Outcome<Refusal> = await client.send("Buy", { price: 1 });
export const launched: Outcome<undefined> = await client.send("Launch");

for (const [id, player] of players) {
  client.setInput("Player", id, { stick: client.input("Player", id).stick });
  client.latest("Chest", player.chest)?.open satisfies boolean | undefined;
  // @ts-expect-error A reference may name an object that is out of view.
  void client.latest("Chest", player.chest).open;
  // @ts-expect-error The input has no such field.
  client.setInput("Player", id, { gold: 1 });
}
for (const [id] of client.shown("Ball")) {
  // @ts-expect-error A ball takes no input.
  client.setInput("Ball", id, {});
  // @ts-expect-error A ball's id is no player's.
  client.setInput("Player", id, {});
}
client.on("changed", "Chest", (chest, { before, fields }) => [chest.open, before.dust, fields.includes("open")]);
client.on("message", "Flash", (flash, { tick }) => flash.tick - tick);
client.on("traveled", (space) => space.toFixed());

// @ts-expect-error The hello has no such field.
void connect(schema, "ws://localhost:1", { hello: { nick: "Ada" } });
// @ts-expect-error A command is no object.
client.shown("Buy");
// @ts-expect-error Only the host sends events.
void client.send("Said", { text: "" });
// @ts-expect-error The enum has no such member.
void client.send("Order", { action: "Fly" });
// @ts-expect-error A client gets no commands.
client.on("message", "Buy", () => undefined);
// @ts-expect-error A chest has no such field.
client.on("changed", "Chest", (_, { fields }) => fields.includes("gold"));
// @ts-expect-error The refusal enum has no such member.
void (bought.reason === "Gone");
