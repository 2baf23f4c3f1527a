"""The Celery app. A message only says that a lane has work; the database says what."""

from celery import Celery

app = Celery("rankoff", broker="memory://localhost", include=["competition.tasks"])
app.conf.update(
    broker_transport_options={"polling_interval": 0.02},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    # With a limit, the thread pool takes no message until its next two-second wake-up.
    worker_prefetch_multiplier=0,
)
