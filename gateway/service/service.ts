import type { Server } from 'node:http';
import { SerialQueue } from '../../drivers/kit/serial-queue.js';
import type { EmbeddedBroker } from '../../drivers/mqtt/broker/index.js';
import { type Log, messageOf } from '../../drivers/sdk/index.js';
import { readRoutes, type Subject } from '../console/api.js';
import { checksRoutes } from '../console/checks-api.js';
import { editRoutes, type SiteEditor } from '../console/edit-api.js';
import { excursionRoutes } from '../console/excursions-api.js';
import { pagingRoutes } from '../console/paging-api.js';
import { recordsRoutes } from '../console/records-api.js';
import { type ConsoleServer, closeServer, listenConsole } from '../console/server.js';
import { controlRoutes } from '../control/api.js';
import { importRoutes } from '../control/import.js';
import { listenControl } from '../control/socket.js';
import type { Incidents, IncidentsConfig } from '../incidents/source.js';
import type { LateReadings } from '../late/late-readings.js';
import type { Pager } from '../paging/pager.js';
import { FOLDER as RECORDS_FOLDER } from '../records/archive/layout.js';
import type { Checks } from '../records/checks/checks.js';
import type { Records } from '../records/records.js';
import type { ScheduledReports } from '../records/scheduled/scheduled-reports.js';
import { recordsSchema } from '../records/settings.js';
import { inTurnOfItsOwn } from '../runtime/async.js';
import type { Clock } from '../runtime/clock.js';
import { Gateway, runtime, startWith } from '../runtime/gateway.js';
import { prefixed } from '../runtime/log.js';
import type { Topology } from '../runtime/topology.js';
import type { Disk } from '../store/disk.js';
import { capacityOf, fitToBoard, keepRemovedMsOf, refuseIfTooLarge } from './capacity.js';
import type { GatewayConfig } from './catalog.js';
import { Components } from './components.js';
import { digestsOf } from './config-digests.js';
import {
  isEditable,
  logRevision,
  type Revision,
  readEdits,
  reviseAtStart,
  reviseFile,
  writeEdits,
} from './edits/revision.js';

export interface ServiceOptions {
  clock: Clock;
  log: Log;
}

interface Prepared {
  topology: Topology;
  /** Takes the config on. `handOver` gives the topology to a gateway that is running. */
  adopt(handOver: () => Promise<void>): Promise<void>;
}

/** A config at work: the gateway, with its broker, console and control socket. */
export class Service {
  readonly gateway: Gateway;
  readonly broker: EmbeddedBroker | undefined;
  /** Both from the first config that has them, until the gateway stops. */
  incidents: Incidents | undefined;
  records: Records | undefined;
  pager: Pager | undefined;
  checks: Checks | undefined;
  reports: ScheduledReports | undefined;
  readonly #log: Log;
  readonly #clock: Clock;
  /** Reloads and edits. */
  readonly #turns = new SerialQueue();
  /** With the staff's edits in it. */
  #config: GatewayConfig;
  #revision: Revision | undefined;
  #notices: string[] = [];
  #components: Components | undefined;
  #late: Promise<LateReadings> | undefined;
  #stopWatchingLate: (() => void) | undefined;
  #console: ConsoleServer | undefined;
  #control: Promise<Server | undefined> | undefined;

  private constructor(
    gateway: Gateway,
    broker: EmbeddedBroker | undefined,
    config: GatewayConfig,
    options: ServiceOptions,
  ) {
    this.gateway = gateway;
    this.broker = broker;
    this.#config = config;
    this.#log = options.log;
    this.#clock = options.clock;
  }

  /** Nothing listens until the gateway has recovered, and the console, which says that all is well, comes last. */
  static async start(config: GatewayConfig, { clock, log }: ServiceOptions): Promise<Service> {
    const { id, dataDir } = config.gateway;
    const brokerContext = { log: prefixed(log, 'broker'), now: () => clock.wallMs(), gatewayId: id };
    const broker =
      config.broker &&
      (await (await import('../../drivers/mqtt/broker/index.js')).EmbeddedBroker.create(config.broker, brokerContext));
    const builder = Gateway.builder().withId(id).withDataDir(dataDir).withClock(clock).withLog(log);
    const gateway = await (broker ? builder.withBroker(broker) : builder).build();
    const service = new Service(gateway, broker, config, { clock, log });
    try {
      await service.#recover();
      service.#watchLate();
      await service.#scheduleReports();
      await service.#listen();
    } catch (error) {
      await service.stop();
      throw error;
    }
    return service;
  }

  /** The staff's edits that the file has just displaced come after those that are set. */
  get notices(): string[] {
    return [...this.#notices, ...(this.#revision?.notices ?? [])];
  }

  set notices(lines: string[]) {
    this.#notices = lines;
  }

  get site(): Subject['site'] {
    return this.#config.site;
  }

  get countdowns(): Subject['countdowns'] {
    return this.#config.countdowns;
  }

  get dataDir(): string {
    return this.#config.gateway.dataDir;
  }

  /** Those beside the main store, by folder, for a backup. */
  get databases(): Record<string, Pick<Disk, 'pages'>> {
    return this.records ? { [RECORDS_FOLDER]: this.records.archive } : {};
  }

  /** Throws, with the old config still running, if the new one needs a restart or its ports cannot be had. */
  reload(file: GatewayConfig): Promise<void> {
    return this.#turns.run(async () => {
      const { time } = this.gateway[runtime];
      const revision =
        this.#revision && isEditable(file) ? await reviseFile(file, this.#revision, time.now()) : undefined;
      await this.#apply(revision?.config ?? file, revision);
      await this.#keepFileRevision(revision);
    });
  }

  async editor(): Promise<SiteEditor | undefined> {
    if (!this.#revision) return undefined;
    return new (await import('./edits/editor.js')).Editor({
      runtime: this.gateway[runtime],
      revision: () => this.#revision as Revision,
      incidents: () => this.incidents,
      turns: this.#turns,
      apply: (revision, record) =>
        this.#apply(revision.config, revision, () => {
          this.#keep(revision);
          record();
        }),
    });
  }

  /** Its code is loaded when the first late reading comes. Undefined without records. */
  lateReadings(): Promise<LateReadings> | undefined {
    const { incidents, records } = this;
    if (!incidents || !records) return undefined;
    const parts = { runtime: this.gateway[runtime], incidents, records, log: this.#log };
    this.#late ??= import('./late.js').then(({ createLateReadings }) => createLateReadings(parts, () => this.#config));
    return this.#late;
  }

  async stop(): Promise<void> {
    await this.#turns.settled();
    this.broker?.hold();
    const control = await this.#control;
    await Promise.all([this.#console?.close(), control && closeServer(control)]);
    await this.#turns.settled();
    await this.reports?.stop();
    this.#stopWatchingLate?.();
    (await this.#late)?.stop();
    await this.pager?.prepareToStop();
    await this.gateway.stop();
    await this.records?.close();
    await this.broker?.close();
  }

  /** The edits are read before anything is built, so that no wait runs out under a limit that staff have changed. */
  async #recover(): Promise<void> {
    const file = this.#config;
    let revision: Revision | undefined;
    await this.gateway[startWith](async (facts) => {
      revision = isEditable(file) ? await reviseAtStart(file, readEdits(facts), this.#clock.wallMs()) : undefined;
      this.#config = revision?.config ?? file;
      const { topology, adopt } = await this.#prepare(this.#config, revision);
      await adopt(async () => {});
      return topology;
    });
    await this.#keepFileRevision(revision);
  }

  #watchLate(): void {
    const { late } = this.gateway[runtime];
    const wake = (): void => void this.lateReadings()?.then((it) => it.wake());
    this.#stopWatchingLate = late.onAdded.add(wake);
    if (late.parcels.size > 0) wake();
  }

  /** After the journal has what the file changed, so that a cut may repeat that entry and never loses it. */
  async #keepFileRevision(revision: Revision | undefined): Promise<void> {
    if (!revision) return;
    this.#keep(revision);
    logRevision(revision, this.#log);
    await this.gateway[runtime].commits.commitOrFail();
  }

  #keep(revision: Revision): void {
    this.#revision = revision;
    writeEdits(this.gateway[runtime].edits, revision);
  }

  /** `onDecided` is called once nothing can refuse the config any more, and before it takes effect. */
  async #apply(config: GatewayConfig, revision: Revision | undefined, onDecided?: () => void): Promise<void> {
    const old = this.#config;
    const fixed = (['id', 'dataDir'] as const).find((key) => config.gateway[key] !== old.gateway[key]);
    if (fixed) throw new Error(`changing gateway.${fixed} needs a restart`);
    if (!config.broker !== !old.broker) throw new Error('adding or removing the broker needs a restart');
    await inTurnOfItsOwn(() => refuseIfTooLarge(config, old));
    const { topology, adopt } = await this.#prepare(config, revision);
    try {
      await this.#moveListeners(config);
    } catch (error) {
      await this.#moveListeners(old);
      throw error;
    }

    onDecided?.();
    // A reading that came while its source was being replaced would be acknowledged and lost. An inventory leaves no such gap.
    if (this.#components?.losesReader(topology.sources)) this.broker?.hold();
    await adopt(() => this.gateway.reconfigure(topology)).finally(() => this.broker?.release());
    await this.#scheduleReports();
  }

  /** Their code is loaded only for a config that has some. */
  async #scheduleReports(): Promise<void> {
    const { incidents, records } = this;
    const { reports = [], gateway, site } = this.#config;
    if (!incidents || !records || (reports.length === 0 && records.deliveries.items.size === 0)) return;
    this.reports ??= new (await import('../records/scheduled/scheduled-reports.js')).ScheduledReports({
      runtime: this.gateway[runtime],
      records,
      log: prefixed(this.#log, 'reports'),
      journal: (event) => incidents.journal(event),
    });
    const channels = new Map(Array.from(this.#components?.channels.values() ?? [], (it) => [it.id, it]));
    this.reports.configure({ reports, channels, site: gateway.name ?? gateway.id, timezone: site.timezone });
  }

  /** Makes all that a config needs, and changes nothing. */
  async #prepare(whole: GatewayConfig, revision: Revision | undefined): Promise<Prepared> {
    const capacity = capacityOf(whole);
    const { config, alarms } = fitToBoard(whole, capacity);
    const components = new Components(config, this.#components);
    const settings = config.records ?? recordsSchema(config.site.assets).parse(undefined);
    const recordsConfig = { settings, corrective: config.corrective, site: config.site };
    // An edit has an entry of its own in the journal, and is no change of the file.
    const digests = digestsOf({ ...(revision?.file ?? config), queries: config.queries }, settings);
    const incidentsConfig: IncidentsConfig = {
      ...{ alarmQueries: config.alarms, digests, edits: revision?.fileChanges, watched: config.watched, alarms },
      ...{ maxIncidents: capacity.incidents, buttons: settings.buttons, mqttUsers: settings.mqttUsers },
      corrective: config.corrective,
    };
    let { incidents, records } = this;
    if (!records && config.records) {
      // Their code is loaded only if a config needs it.
      const { Archive } = await import('../records/archive/archive.js');
      records = new (await import('../records/records.js')).Records(new Archive(config.gateway.dataDir), recordsConfig);
      incidents = new (await import('../incidents/source.js')).Incidents(incidentsConfig, records);
    }
    const channels = [...components.channels.values()];
    const paging = config.paging && (await import('./paging.js'));
    const pagerConfig = config.paging && paging?.pagerConfigOf(config, config.paging, channels);
    const pager =
      pagerConfig && incidents && records && (this.pager ?? paging?.createPager(pagerConfig, incidents, records));
    const { checks, expect: expectChecks } =
      config.checks && incidents && records
        ? (await import('./checks.js')).prepareChecks(config.checks, config.site, {
            incidents,
            records,
            running: this.checks,
          })
        : {};
    const topology: Topology = {
      sources: [
        ...[incidents, pager, checks].filter((it) => it !== undefined),
        ...channels,
        ...components.sources.values(),
      ],
      queries: config.queries,
      reactions: [...components.reactions.values()],
      keepRemovedMs: keepRemovedMsOf(config),
      flushIntervalMs: config.gateway.flushInterval,
      maxElements: capacity.elements,
      takesLate: records !== undefined,
    };
    const adopt: Prepared['adopt'] = async (handOver) => {
      incidents?.expect(incidentsConfig);
      if (pagerConfig) pager?.expect(pagerConfig);
      expectChecks?.();
      await handOver();
      records?.configure(recordsConfig);
      Object.assign(this, { incidents, records, pager, checks });
      this.#components = components;
    };
    return { topology, adopt };
  }

  async #listen(): Promise<void> {
    const { commits } = this.gateway[runtime];
    // Binding writes to the data directory, synchronously, so it waits for a store that works.
    const bindControl = (): void => {
      if (commits.failure === undefined) this.#control ??= this.#listenControl();
    };
    commits.onHealthChange.add(bindControl);
    bindControl();
    await this.#control;
    await this.broker?.listen();
    this.#console = this.#config.console && (await listenConsole(this, this.#config.console));
  }

  #listenControl(): Promise<Server | undefined> {
    return listenControl(this.#config.gateway.dataDir, {
      ...readRoutes(this),
      ...controlRoutes(this),
      ...importRoutes(this),
      ...recordsRoutes(this, 'cli'),
      ...checksRoutes(this, 'cli'),
      ...excursionRoutes(this, 'cli'),
      ...pagingRoutes(this),
      ...editRoutes(this, 'cli'),
    }).catch((error: unknown) => {
      this.#log.error(`commands such as status will not reach this gateway: ${messageOf(error)}`);
      return undefined;
    });
  }

  async #moveListeners(config: GatewayConfig): Promise<void> {
    this.#config = config;
    if (config.broker) await this.broker?.reconfigure(config.broker);
    if (config.console && this.#console?.reconfigure(config.console)) return;
    await this.#console?.close();
    this.#console = undefined;
    this.#console = config.console && (await listenConsole(this, config.console));
  }
}
