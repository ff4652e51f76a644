from flask import Flask

app = Flask("never served")
