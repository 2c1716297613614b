FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/digitlens && /opt/digitlens/bin/pip install --no-cache-dir ".[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/digitlens /opt/digitlens
RUN useradd --uid 10001 --no-create-home digitlens && install -d -o digitlens /data
USER digitlens
ENV PATH=/opt/digitlens/bin:$PATH DIGITLENS_DATA=/data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["digitlens", "serve", "--host", "0.0.0.0", "--no-browser"]
