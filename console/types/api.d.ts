// The parts of the API's replies that the console reads.

type Page<T> = { items: T[]; next_cursor?: string };

type Sale = {
  id: string; title: string; currency: string; status: string; items: SaleItem[]; waiting: number;
  starts_at?: string; ends_at?: string; regions?: string[]; pay_within: string;
};
type SaleItem = { sku: string; title: string; price: number; per_user_limit: number; stock: number; available: number; held: number; sold: number };
type Reservation = { status: string; order_id?: string; place?: number };

type Order = {
  id: string; user_id: string; sale_id?: string; correlation_id: string; status: string; close_reason?: string; close_note?: string;
  items: { sku: string; title: string; price: number; quantity: number }[];
  currency: string; amount_due: number; shipping_fee: number; prepaid: number; voucher?: { code: string; amount: number };
  payments: Payment[]; refund_due: boolean; placed_at: string; pay_by: string;
  address?: object; invoice?: object; carrier?: string; tracking_number?: string;
  review?: { rating?: number; text?: string; automatic: boolean };
};
type Payment = { payment_id: string; amount: number; currency: string; outcome: string; reason?: string; refunded: number; at: string };
type LedgerEntry = { kind: string; order_id: string; payment_id: string; amount: number; currency: string; outcome?: string; at: string };
type ShipmentReport = { shipped: number; corrected: number; unchanged: number; refused: number; results: { line: number; detail?: string }[] };

type Letter = { title?: string; body?: string; link?: string };
type Message = Letter & {
  id: string; status: string; segment?: string; user_ids?: string[]; read_count: number;
  created_at: string; publish_at?: string; published_at?: string;
};
type InboxItem = Letter & { read: boolean; created_at: string };
type Campaign = {
  id: string; title: string; status: string; created_at: string; send_at?: string;
  counts: Record<"recipients" | "pending" | "scheduled" | "accepted" | "suppressed" | "cancelled" | "failed", number> & { reasons: Record<string, number> };
};
type Notice = {
  id: string; user_id: string; title: string; category: string; status: string; reason?: string; created_at: string; send_at?: string;
  deliveries: { channel: string; state: string; error?: string; next_attempt_at?: string; attempts: unknown[] }[];
};
type Quota = { limit: number; used: number; remaining: number; resets_at: string };
type UserSettings = { time_zone?: string; email?: string; locale?: string; muted?: boolean; quiet_hours?: { start: string; end: string } };

type Status = {
  settled: boolean; heads: Record<string, number>;
  consumers: { name: string; module: string; source: string; position: number; lag: number; parked: number; halted?: string }[];
};
type Parked = { consumer: string; position: number; stream: string; type: string; error: string; at: string };
type LogEvent = { position: number; stream: string; type: string; at: string; correlation_id: string; causation_id: string; data: unknown };

type OpenAPI = { paths: Record<string, Record<string, Operation>>; components: { schemas: Record<string, Schema> } };
type Operation = {
  summary: string; description?: string; tags: string[];
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content }; responses: Record<string, { content?: Content }>;
};
type Content = Record<string, { schema?: Schema }>;
type Schema = {
  $ref?: string; type?: string | string[]; format?: string; description?: string; enum?: string[]; default?: unknown;
  items?: Schema; oneOf?: Schema[]; properties?: Record<string, Schema>; required?: string[];
} & Partial<Record<"minimum" | "maximum" | "minLength" | "maxLength" | "minItems" | "maxItems", number>>;
