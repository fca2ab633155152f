// The rules of docs/contributing/architecture.md that oxlint has no rule for.
const LIBRARY =
  /\b(nest(js)?|express|koa|fastify|hono|boom|tsoa|ts ?ed|routing controllers|typedi|tsyringe|inversify|class (validator|transformer)|swagger|multer|loopback\/)(?![a-z])/;

/** `isNestApp`, `NEST_APP` and `nest-app` all have the word "nest". */
const wordsOf = (text) =>
  text
    .replaceAll(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll(/[_-]/g, ' ')
    .toLowerCase();

const noLibraryNames = {
  create(context) {
    const check = (node, text) => {
      const [name] = LIBRARY.exec(wordsOf(text)) ?? [];
      if (name) context.report({ node, message: `Only integrations/ may name a library, such as "${name}".` });
    };
    return {
      Identifier: (node) => check(node, node.name),
      // A sentence may give a library as an example.
      Literal: (node) => !String(node.value).includes(' ') && check(node, String(node.value)),
    };
  },
};

export default { meta: { name: 'house' }, rules: { 'no-library-names': noLibraryNames } };
