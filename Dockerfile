FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir /source
RUN useradd --create-home explorer
USER explorer
WORKDIR /home/explorer
EXPOSE 8050
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8050/healthz', timeout=5)"]
CMD ["measure-explorer", "--host", "0.0.0.0", "--port", "8050", "--no-browser"]
