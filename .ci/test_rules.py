"""Plants one breach at a time in a copy of the checkout, and expects the rules to name it."""

import shutil
import tempfile
import unittest
from pathlib import Path

from rules import breaches
from workspace import ROOT, Workspace, output


class PlantedBreaches(unittest.TestCase):
    root: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        for name in Workspace("--locked", "--all-features").files():
            (cls.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, cls.root / name)
        output("git", "init", "--quiet", folder=cls.root)

    def expect(self, breach: str, name: str, *, add: str = "", replace: tuple[str, str] = ("", "")) -> None:
        path = self.root / name
        before = path.read_text(encoding="utf-8") if path.exists() else None
        path.write_text(f"{(before or '').replace(*replace)}\n{add}\n", encoding="utf-8")
        try:
            with self.subTest(file=name, add=add, replace=replace):
                self.assertIn(breach, "\n".join(breaches(self.root, "--offline", "--quiet")))
        finally:
            shutil.copyfile(ROOT / "Cargo.lock", self.root / "Cargo.lock")
            if before is None:
                path.unlink()
            else:
                path.write_text(before, encoding="utf-8")

    def test_a_forbidden_dependency_is_found_of_any_kind_and_on_any_platform(self) -> None:
        for folder, crate, table, dependency in [
            ("engine/core", "cinderkeep-engine", "dependencies", "tokio"),
            ("engine/core", "cinderkeep-engine", "build-dependencies", "quinn"),
            ("engine/core", "cinderkeep-engine", "target.'cfg(windows)'.dependencies", "socket2"),
            ("engine/core", "cinderkeep-engine", "dev-dependencies", "macroquad"),
            ("engine/core", "cinderkeep-engine", "dependencies", "cinderkeep-assets"),
            ("engine/session", "cinderkeep-session", "dependencies", "quinn"),
            ("engine/files", "cinderkeep-files", "dependencies", "tokio"),
            ("engine/files", "cinderkeep-files", "dependencies", "cinderkeep-assets"),
            ("engine/quic", "cinderkeep-quic", "dev-dependencies", "cinderkeep-sim"),
            ("game/sim", "cinderkeep-sim", "dependencies", "quinn"),
            ("game/sim", "cinderkeep-sim", "dependencies", "macroquad"),
            ("game/host", "cinderkeep-host", "dependencies", "macroquad"),
            ("game/host", "cinderkeep-host", "dependencies", "socket2"),
            ("game/native", "cinderkeep-native", "dependencies", "macroquad"),
            ("game/lab", "cinderkeep-lab", "dependencies", "macroquad"),
            ("server", "cinderkeep-server", "dependencies", "macroquad"),
        ]:
            add = f"[{table}.{dependency}]\nworkspace = true"
            self.expect(f"{crate} must not depend on {dependency}:", f"{folder}/Cargo.toml", add=add)

    def test_a_use_of_a_hidden_item_is_found_in_the_game_the_server_and_the_examples(self) -> None:
        for name, item, add in [
            ("game/sim/src/lib.rs", "internal", "use cinderkeep_engine::{Tick, internal::RateLimit};"),
            ("game/sim/src/lib.rs", "internal", "type Limit = internal::RateLimit;"),
            ("game/sim/src/lib.rs", "with_round_trip", "fn slow() { link.with_round_trip(time); }"),
            ("game/client/src/main.rs", "go_blind", "fn blind() { client.go_blind(); }"),
            ("server/src/main.rs", "EmptyGame", "use cinderkeep_session::{EmptyGame, Rooms};"),
            ("engine/quic/examples/pong/main.rs", "full_states", "fn count() { stats.full_states; }"),
        ]:
            self.expect(f"{name} must use only the engine's public API, but names `{item}`", name, add=add)

    def test_an_indirect_and_optional_dependency_is_found(self) -> None:
        add = "[dependencies.cinderkeep-quic]\nworkspace = true\noptional = true"
        self.expect("cinderkeep-sim -> cinderkeep-quic -> tokio", "game/sim/Cargo.toml", add=add)

    def test_the_client_may_not_depend_on_the_server(self) -> None:
        # Cargo ignores a dependency that has no library.
        library = self.root / "server/src/lib.rs"
        library.touch()
        self.addCleanup(library.unlink)
        add = '[dependencies.cinderkeep-server]\npath = "../../server"'
        self.expect("cinderkeep must not depend on cinderkeep-server", "game/client/Cargo.toml", add=add)

    def test_sockets_files_threads_and_clocks_are_found_in_the_crates_without_io(self) -> None:
        for add in [
            "use std::net::UdpSocket;",
            "use std::{\n    collections::{BTreeMap, VecDeque},\n    fs,\n};",
            "fn f() { std::thread::yield_now() }",
            "use std::time::{Duration, Instant};",
            "fn f() { SystemTime::now(); }",
            "fn f() { eprintln!(); }",
        ]:
            self.expect("cinderkeep-engine does no I/O", "engine/core/src/wire/planted.rs", add=add)
        self.expect("cinderkeep-session does no I/O", "engine/session/src/planted.rs", add="use std::net;")
        self.expect("cinderkeep-host does no I/O", "game/host/src/planted.rs", add="use std::fs;")

    def test_an_upward_or_sideways_import_in_the_core_is_found_however_it_is_written(self) -> None:
        for module, used, add in [
            ("state", "simulation", "use crate::simulation::game::Command;"),
            ("state", "simulation", "use crate::{\n    state::{history::{History}},\n    Game,\n};"),
            ("wire", "coding", "fn f() { super::super::coding::f() }"),
            ("client", "server", "fn f(_: crate::ConnectionId) {}"),
        ]:
            self.expect(f"{module} must not use {used}", f"engine/core/src/{module}/planted.rs", add=add)
        self.expect("planted.rs is in none of CORE_LAYERS", "engine/core/src/planted.rs")

    def test_lag_compensation_is_off_until_a_program_is_asked_for_it(self) -> None:
        by_default = ("[features]", '[features]\ndefault = ["lag-compensation"]')
        self.expect("is on by default", "server/Cargo.toml", replace=by_default)
        add = '[dev-dependencies.cinderkeep-engine]\nworkspace = true\nfeatures = ["lag-compensation"]'
        self.expect("is on by default", "game/sim/Cargo.toml", add=add)
        dropped = ('"cinderkeep-engine/lag-compensation"', "")
        self.expect("cinderkeep-lab must forward", "game/lab/Cargo.toml", replace=dropped)

    def test_a_feature_that_breaks_a_plain_rapier_is_found(self) -> None:
        forced = (
            "parry2d.workspace = true",
            'parry2d = { workspace = true, features = ["enhanced-determinism"] }',
        )
        self.expect("cinderkeep-engine must not turn on parry2d/", "engine/core/Cargo.toml", replace=forced)

    def test_arithmetic_that_differs_between_platforms_is_found(self) -> None:
        self.expect("simba/libm_force", "engine/core/Cargo.toml", replace=("simba.workspace = true", ""))
        self.expect("glam/scalar-math", "Cargo.toml", replace=('"scalar-math", ', ""))
        older = ('glam = { version = "0.33"', 'glam = { version = "0.27"')
        self.expect("the version of glam that glamx does", "Cargo.toml", replace=older)

    def test_only_the_named_files_may_allow_unsafe_code(self) -> None:
        self.expect("cinderkeep-sim must forbid", "Cargo.toml", replace=('"forbid"', '"deny"'))
        self.expect(
            "cinderkeep-host must forbid", "game/host/Cargo.toml", replace=("[lints]\nworkspace = true", "")
        )
        self.expect("cinderkeep must deny", "game/client/Cargo.toml", replace=('"deny"', '"allow"'))
        self.expect(
            "only the files in MAY_BE_UNSAFE", "game/client/src/planted.rs", add="#![allow(unsafe_code)]"
        )

    def test_a_stray_file_in_the_root_is_found(self) -> None:
        self.expect("NOTES.md does not belong", "NOTES.md")

    def test_a_licence_that_differs_from_the_roots_is_found(self) -> None:
        self.expect("cinderkeep-server needs a copy of LICENSE-MIT", "server/LICENSE-MIT", add="More.")
