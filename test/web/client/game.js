// A game that runs unchanged in Node and in a page. It walks until the host has seen that, is refused, and leaves.
import { connect } from "@replicate/client";
import { schema } from "./yard.net.js";

export async function play(address, certificateHashes) {
  const options = { hello: { name: "Ada" }, certificateHashes, connectTimeout: 60_000, timeout: 60_000 };
  const client = await connect(schema, address, options);
  client.on("step", ({ dt, replay }) => {
    for (const [id, player] of client.predicted("Player")) {
      if (!replay) client.setInput("Player", id, { stick: 1 });
      player.at.x += 8 * client.input("Player", id).stick * dt;
    }
  });
  const { name } = await new Promise((resolve) => {
    client.on("changed", "Player", (player) => player.at.x > 1 && resolve(player));
  });
  const { reason } = await client.send("Buy", { price: 11 });
  await client.close();
  return `${name} walked over ${client.stats.transport}, and it was ${reason}`;
}
