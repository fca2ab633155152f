/** The packages whose decorators on a DTO neither check nor change a value, so that its class need not be found. */
export const INERT_PACKAGES =
  /^(@nestjs\/(swagger|graphql|mongoose)|@?tsoa(\/.*)?|typeorm|type-graphql|@mikro-orm\/.*|sequelize-typescript)$/;
