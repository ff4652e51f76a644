from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

from .api import api

HERE = Path(__file__).parent

app = FastAPI()
app.mount("/api", api)
app.mount("/files", StaticFiles(directory=HERE / "static"), name="static")
app.add_middleware(GZipMiddleware)
templates = Jinja2Templates(directory=HERE / "templates")


@app.get("/")
def home(request: Request) -> Response:
    return templates.TemplateResponse(request, "home.html")
