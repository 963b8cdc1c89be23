"""The public git histories that weights are fitted on, each from its newest commit used."""

import subprocess

# The first four begin below the commits that the published figures are measured on.
HISTORIES = {
    "encode/httpx": "67c297069f3d6b034069882428e4c1dd303d693c",
    "honojs/hono": "1aa32fb91e7bc1366811d80ebcce61ec0d0c68cb",
    "fastify/fastify": "1b46ddf206a920f15cabeaaa3c3be863c00bd7bd",
    "caddyserver/caddy": "cb436f0a0ed62e0a5d4af158486bba39fc575fe1",
    "Textualize/rich": "42899d8a0a96b121a514516f4be9db44ff7aeaf3",
    "encode/starlette": "cb8f84f5284dc301ca7a31eb732b9e140769dd48",
    "trpc/trpc": "340811ba5320637fbaf48fccf3dbfdd258bd34db",
    "expressjs/express": "a3714473feb3d2908add734d340e7755fd85e0a3",
    "gin-gonic/gin": "dcaa4296d111981ffb31ac3eba90bb63e1eb5ab9",
    "junegunn/fzf": "956562daaa82ddf55ea8f7aeab56883377b742c6",
    "tokio-rs/axum": "3d78036dcac289d6c1d54934708acb6a5bd73686",
    "sharkdp/bat": "2ba8db9c14e5794572f5ea338c2b90404c9769cb",
    "jhy/jsoup": "46b620860af930eedc193a705eaf7cea5aec89a6",
    "apache/commons-cli": "0a68ae0e826bb08eb59bda9bae7ec5d84008b62a",
}


def clone(name, folder):
    """Gives the path of a repository in `folder`, and clones it first if it is not there."""
    path = folder / name.replace("/", "+")
    if not path.exists():
        url = f"https://github.com/{name}"
        subprocess.run(["git", "clone", "--quiet", "--bare", url, path], check=True)
    return path
