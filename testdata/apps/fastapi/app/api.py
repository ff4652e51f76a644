from fastapi import FastAPI

api = FastAPI()


@api.get("/stock")
def stock() -> list[str]:
    return ["tea"]
