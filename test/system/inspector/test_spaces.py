"""The inspector shows one space at a time."""

from browser import Browser
from inspected import CAVES, CAVES_SCHEMA, Inspected
from selenium.webdriver.support.ui import Select


class Api(Inspected):
    def test_the_map_has_one_space_and_what_is_in_all(self):
        self.serve(*CAVES)
        watcher = self.start_client("watch", self.server, *CAVES_SCHEMA)
        self.assertEqual(self.wait_for_clients(1)[0]["space"], 1)
        watcher.wait_for("traveled to space 1")
        self.assertEqual(self.api("status")["spaces"], [0, 1, 2, 3])
        heads = [self.map(f"client=1&space={space}")[0] for space in range(5)]
        self.assertEqual([head["total"] for head in heads], [1, 12, 21, 31, 1])
        self.assertEqual([len(head["viewpoints"]) for head in heads], [0, 1, 0, 0, 0])
        self.assertEqual(self.ask("/api/map?space=4294967295")[0], 400)

        bat = self.api(f"object?id={self.objects_of('caves.Bat')[-1]['id']}&client=1")
        self.assertEqual(bat["space"], 3)
        self.assertIn("is in space 3, and this connection in space 1", bat["why"]["sentence"])


class Page(Browser):
    def expect_space(self, space):
        self.until(f"space {space}", lambda: self.find("#space").get_attribute("value") == str(space))
        self.wait_for_polls("map")
        self.assertRegex(self.asked("/api/map")[-1], rf"space={space}\b")

    def test_the_map_follows_the_choice_a_client_and_an_object(self):
        self.serve(*CAVES)
        self.start_client("watch", self.server, *CAVES_SCHEMA)
        self.wait_for_clients(1)
        self.open()
        self.see("#space", "Space 3")
        Select(self.find("#space")).select_by_value("3")
        self.expect_space(3)

        self.pick_client(1)
        self.expect_space(1)
        self.start_client("watch", self.server, *CAVES_SCHEMA)
        self.see("#client-who", "space 2")
        self.expect_space(2)

        self.enter("#search-id", self.objects_of("caves.Bat")[-1]["id"])
        self.see("#why-sentence", "It is in space 3, and this connection in space 2")
        self.expect_space(3)
        self.click("#client-locate", "")
        self.expect_space(2)
        self.shoot("spaces")

        self.serve_again()
        self.see("#game", "cubes")
        self.assertEqual(self.texts("#space"), [])
        self.expect_space(0)
        self.assert_clean(expected="409|ERR_")
