// The one way from what a device says to a node's properties.
//
//   messages and lines:  parsePayload -> PayloadMapping#read -> Feed#write (or Feed#unmatched)
//   registers and pins:                  NodeMapping#read    -> Feed#write
export { elementIdOf } from '../own-nodes.js';
export { checkMapping, productionOf } from './check.js';
export { Decoded, Qualified } from './decoded.js';
export { Fault } from './fault.js';
export { Feed, type FeedOptions } from './feed.js';
export {
  type Captures,
  type MappingOptions,
  mappingOptions,
  type NodeAddress,
  NodeMapping,
  type Reading,
} from './node-mapping.js';
export { MAX_PAYLOAD_BYTES, type Payload, parsePayload } from './payload.js';
export { PayloadMapping } from './payload-mapping.js';
export {
  type FieldSettings,
  fieldType,
  type NodeSettings,
  name,
  named,
  nodeKeys,
  type PayloadSettings,
  payloadKeys,
  valueKeys,
} from './settings.js';
