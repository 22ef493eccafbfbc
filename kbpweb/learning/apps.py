from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "kbpweb.learning"

    def ready(self) -> None:
        from kbpweb.learning.scheduling import retrain_if_due
        from kbpweb.review.judging import judged

        judged.connect(retrain_if_due)
