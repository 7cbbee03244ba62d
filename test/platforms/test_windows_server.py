"""The server on Windows: its modules, saves, console events, HTTP endpoints and endings."""

import json
import re
import shutil
import stat
import subprocess
import urllib.request

from wine import BUILD, HELPERS, STATIC_BUILD, UnderWine, windows_word

SERVER = BUILD / "bin" / "replicate-server.exe"
SAVING_GAME = BUILD / HELPERS / "saving_game.dll"
CTRL_C, CTRL_BREAK, CLOSE, SHUTDOWN = 0, 1, 2, 6
ENDED_BY_WINDOWS = 101


def saved_tick(server):
    return int(server.wait_for(r'saved ".*": tick (\d+)').group(1))


class Modules(UnderWine):
    def test_either_server_runs_cubes_and_a_games_own_module(self):
        for build in (BUILD, STATIC_BUILD):
            program = build / "bin" / "replicate-server.exe"
            server = self.on_windows(program, "--seconds", 0, "--json")
            self.assertRegex(server.err, r"is running .*cubes_game\.dll")
            self.assertEqual(server.err.count("warning: nobody can join"), 1, server)
            self.assertGreater(json.loads(server.out)["objects"], 0)

            module = self.files / "jeu é.dll"
            shutil.copy(build / HELPERS / "saving_game.dll", module)
            server = self.on_windows(program, "--game", module, "--seconds", 0, "--json")
            self.assertEqual(json.loads(server.out)["objects"], 300)

    def test_an_installed_server_that_was_moved_finds_cubes(self):
        subprocess.run(["cmake", "--install", BUILD, "--prefix", self.folder / "first"], check=True,
                       stdout=subprocess.DEVNULL)
        prefix = (self.folder / "first").rename(self.files / "moved")
        self.assertTrue((prefix / "bin" / "libreplicate.dll").exists())
        server = self.on_windows(prefix / "bin" / "replicate-server.exe", "--seconds", 0)
        self.assertIn("is running " + windows_word(prefix / "lib" / "replicate" / "cubes_game.dll"), server.err)

    def test_a_bad_module_is_refused_with_the_cause(self):
        text = self.files / "notes.dll"
        text.write_text("This is not a program.\n")
        alone = self.files / "alone.dll"
        shutil.copy(BUILD / HELPERS / "faulty_unbound.dll", alone)
        for module, cause in [
            (self.files / "absent.dll", "cannot load the game module .*游戏.absent.dll"),
            (text, "is not a DLL"),
            (alone, "needs a DLL that is neither beside it nor on the PATH"),
            (BUILD / HELPERS / "faulty_foreign.dll", "is not a game module"),
            (BUILD / HELPERS / "faulty_future.dll", "has module version 2"),
            # Here the DLL that it needs is beside it, so it gets as far as its next fault.
            (BUILD / HELPERS / "faulty_unbound.dll", "gave an incomplete rep_module"),
        ]:
            with self.subTest(module.name):
                self.assert_fails(self.launch("replicate-server", "--game", module), 1, cause)


class Saves(UnderWine):
    def test_a_world_goes_from_linux_to_windows_and_back(self):
        save = self.files / "monde é.save"
        options = ("--save", save, "--seconds", 0.1)
        first = self.on_linux("replicate-server", "--listen", "127.0.0.1:0", *options)
        from_linux = save.read_bytes()
        second = self.on_windows("replicate-server", *options)
        self.assertIn(f'loaded "{windows_word(save)}": tick {saved_tick(first)},', second.err)
        self.assertEqual((self.files / "monde é.save.previous").read_bytes(), from_linux)
        third = self.on_linux("replicate-server", "--listen", "127.0.0.1:0", *options)
        self.assertIn(f'loaded "{save}": tick {saved_tick(second)},', third.err)
        self.assertEqual(sorted(path.suffix for path in self.files.iterdir()), [".previous", ".save"])

    def test_a_running_server_keeps_its_save_to_itself_and_a_killed_one_leaves_it_whole(self):
        save = self.files / "world"
        options = ("--game", SAVING_GAME, "--save", save)
        server = self.launch("replicate-server", *options, "--save-every", 0.05)
        server.wait_until("a second save", (self.files / "world.previous").exists)
        self.assert_fails(self.launch("replicate-server", *options), 1, "another server is using it")
        server.kill()
        self.assertIn("whole at tick", self.on_windows("replicate-server", *options, "--seconds", 0).err)

    def test_a_private_save_stays_private(self):
        save = self.files / "world"
        options = ("--game", SAVING_GAME, "--save", save, "--seconds", 0)
        self.on_windows("replicate-server", *options)
        save.chmod(0o600)
        self.on_windows("replicate-server", *options)
        # Wine keeps whether everyone may read a file in this bit of its mode.
        self.assertFalse(save.stat().st_mode & stat.S_IROTH)


class ConsoleEvents(UnderWine):
    def stop_with(self, event):
        trigger = self.folder / f"send {event}"
        save = self.files / f"world {event}"
        command = [SERVER, "--game", SAVING_GAME, "--save", save, "--drain", 600]
        server = self.launch(BUILD / HELPERS / "console_event.exe", event, trigger,
                             subprocess.list2cmdline(map(windows_word, command)))
        server.wait_for("is running")
        trigger.touch()
        # After these two, Windows ends the process once the handler's thread has gone, which may be during its exit.
        self.assertIn(server.wait(), (0, ENDED_BY_WINDOWS) if event in (CLOSE, SHUTDOWN) else (0,), server)
        self.assertRegex(server.err, r'saved ".*\n.*stopped after')
        self.assertTrue(save.exists())
        return server

    def test_ctrl_break_drains_and_saves(self):
        self.assertIn("draining", self.stop_with(CTRL_BREAK).err)

    def test_ctrl_c_closing_and_shutting_down_save_at_once(self):
        for event in (CTRL_C, CLOSE, SHUTDOWN):
            with self.subTest(event):
                self.assertNotIn("draining", self.stop_with(event).err)


class Running(UnderWine):
    def test_http_is_served_and_its_port_is_not_shared(self):
        server = self.launch("replicate-server", "--http", "127.0.0.1:0")
        address = server.wait_for(r"metrics at http://(127\.0\.0\.1:\d+)/").group(1)
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def get(path):
            with browser.open(f"http://{address}{path}", timeout=90) as response:
                return response.read().decode()

        server.wait_until("a tick", lambda: re.search(r"(?m)^replicate_ticking 1", get("/metrics")))
        self.assertIn("<html", get("/"))
        self.assert_fails(self.launch("replicate-server", "--http", address), 1, "cannot serve HTTP on")

    def test_the_log_is_written_out_before_a_failure_ends_the_server(self):
        for fault, last in [("step", "the step broke"), ("fatal", "a bug in the game"), ("memory", "out of memory")]:
            with self.subTest(fault):
                server = self.launch("replicate-server", "--game", BUILD / HELPERS / "misbehaving_game.dll",
                                     variables={"MISBEHAVE": f"chatter {fault}"})
                self.assertNotEqual(server.wait(), 0)
                self.assertRegex(server.err[-3000:], f"(?s)line 1999 .*{last}")
