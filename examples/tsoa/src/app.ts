import express, { type ErrorRequestHandler } from 'express';
import { RegisterRoutes } from './generated/routes.js';

const sendError: ErrorRequestHandler = ({ status = 500, message, fields }, _request, response, _next) => {
  response.status(status).json({ message, fields });
};

export const app = express();
app.use(express.json());
RegisterRoutes(app);
app.use(sendError);
