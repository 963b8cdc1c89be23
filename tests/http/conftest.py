from support.redis import redis_server  # noqa: F401
from support.service import bot, start_worker  # noqa: F401
