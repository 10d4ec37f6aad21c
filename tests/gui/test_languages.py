"""The window speaks the user's language, and what it saves means the same in any other."""

import json
import os
import subprocess
import sys

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QApplication

from gui.dialogs.files import Button
from gui.kit import language
from model.base.messages import in_language
from model.files.project.archive import open_project
from tests.conftest import ROOT

MATHEMATICS = {"log", "sqrt", "MAE", "MSE", "RMSE", "XTX", "XTy"}
OF_THE_LIBRARIES = {"Cancel", "Scroll", "Left", "Right", "Export"}


def test_the_window_is_translated_and_exports_for_programs_are_not(tmp_path):
    command = [sys.executable, "-m", "tests.gui.in_brackets", tmp_path]
    found = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    assert found["seen"] > 400 and set(found["bare"]) <= MATHEMATICS | OF_THE_LIBRARIES | {"English"}
    written = {path.name: path.read_text("utf-8") for path in tmp_path.glob("*.*")}
    assert len(written) == 10 and [name for name, text in written.items() if "⟦" in text] == []


def test_the_language_is_known_before_any_text_is_translated():
    script = """if True:
        from PySide6.QtWidgets import QApplication, QDialogButtonBox
        from gui.kit import language
        language.chosen = lambda: "zh_TW"
        import main, model.cli.arguments
        from gui.shell import app
        app.prepare(QApplication([]))
        from gui.kit.theme import CHOICES
        from model.workspace.sample_list import SAMPLES
        box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        print(CHOICES["Dark"], SAMPLES["five-points"].name, box.buttons()[0].text())"""
    environment = os.environ | {"PYTHONUTF8": "1"}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True)
    assert done.stdout.decode().split()[:2] == ["深色", "五個點"] and "取消" in done.stdout.decode(), (
        done.stderr
    )


def test_another_language_restarts_with_the_project_once_it_is_saved(user, answers, monkeypatch, tmp_path):
    started, window = [], user.window
    monkeypatch.setattr(QProcess, "startDetached", lambda *command: started.append(command))
    offer = window.context.actions["languages"].menu()
    user.click(1, 5)
    user.pick(offer, "简体中文")
    assert (language.wanted(), window.restart.label.text()) == (
        "zh_CN",
        "Slopewise 将在下次启动时使用此语言。",
    )
    user.pick(offer, "System")
    assert not window.restart.isVisible()
    user.pick(offer, "繁體中文")
    answers.append(Button.Cancel)
    user.accept_offer(window.restart, "立即重新啟動")
    assert not started and window.isVisible()
    answers += [Button.Save, project := tmp_path / "work.slopewise"]
    user.accept_offer(window.restart, "立即重新啟動")
    QApplication.processEvents()
    assert started == [(sys.executable, [str(ROOT / "main.py"), str(project)])] and not window.isVisible()
    assert open_project(project).document.table.size == 6


def test_an_axis_keeps_its_look_in_another_language(user, tmp_path):
    with in_language("zh_CN"):
        user.click(1, 5)
        plot = user.window.fit_page.residuals
        assert plot.chart.y.name == "残差"
        user.session.axis_chosen.emit(plot, 1)
        dialog = QApplication.activeModalWidget()
        dialog.title.setText("e")
        dialog.accept()
        user.command("keep")
        user.window.saving.save_to(project := tmp_path / "work.slopewise")
        user.settle()
    user.open(project)
    user.panel("Residuals")
    assert (plot.chart.y.name, plot.chart.y.label) == ("residual", "e")
    assert user.state.document.kept[0].name == "模型 1"
