export { type BrokerOptions, type BrokerReport, EmbeddedBroker } from './embedded-broker.js';
export { type BrokerSettings, brokerSchema } from './settings.js';
