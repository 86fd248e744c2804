import cv2
from playwright.sync_api import expect

from firmware.settings import load_settings
from tests.vision.reader.pictures import rows
from tests.webui.streaming import LOGIN, PASSWORD, streamed_table


def test_from_a_fresh_folder_to_a_round_that_is_followed_on_a_phones_stream(open_screen, tmp_path, caplog):
    with streamed_table(open_screen, tmp_path) as family:
        host = family.host
        host.sees("Choose a camera")
        host.tap("More", "Camera", "Change the camera", "Use a webcam app")
        family.type_address(family.app.address("gran:wrong"))
        host.sees("wants a name and password")
        host.tap("Close")
        family.connect()
        state, truth = family.follow_round(), family.stage.truth()
        host.sees("Bo wins")
        for key in ("moves", "winner", "hands"):
            assert state[key] == truth[key]
        assert [(foul["player"], foul["reason"]) for foul in state["illegal"]] == [("Bo", "corner-needs-king")]
        assert PASSWORD not in f"{state} {caplog.text} {host.page.content()}"
        assert load_settings(tmp_path).camera.source.url == family.app.address(LOGIN)

        host.tap("More", "Camera")
        host.sees("Raise the camera by about")
        expect(host.sheet.locator(".lane")).to_have_count(8)
        expect(host.sheet.locator(".lane.cut")).not_to_have_count(0)
        host.tap("Try your cards")
        photo = cv2.imencode(".png", rows("QH 10C"))[1].tobytes()
        for content, said in ((b"text", "not a photo"), (photo, "2 cards were read")):
            chosen = {"name": "a.png", "mimeType": "image/png", "buffer": content}
            host.sheet.locator("input[type=file]").set_input_files(chosen)
            host.sees(said)
        expect(host.sheet.get_by_role("img", name="Queen of hearts")).to_be_visible()
