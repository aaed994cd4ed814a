FROM node:24-slim
COPY . /app
CMD ["node", "/app/src/main.js"]
