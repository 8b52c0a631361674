# From the repository's root: docker build -f deploy/Dockerfile -t chan-ledger:3.0.0 .
ARG PYTHON_IMAGE=python:3.14-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
WORKDIR /source
COPY deploy/requirements.txt ./
RUN python -m venv --without-pip /opt/chan-ledger \
    && pip --python /opt/chan-ledger install --no-cache-dir --no-deps --requirement requirements.txt
COPY . ./
RUN pip --python /opt/chan-ledger install --no-cache-dir --no-deps .

FROM ${PYTHON_IMAGE}
RUN useradd --uid 10001 --create-home ledger
COPY --from=build /opt/chan-ledger /opt/chan-ledger
ENV PATH=/opt/chan-ledger/bin:$PATH
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["chan-ledger"]
CMD ["serve", "--host", "0.0.0.0"]
