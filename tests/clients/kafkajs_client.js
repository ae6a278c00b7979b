// Produces or consumes with KafkaJS. OutsideClient.java describes the arguments, input and output.
const { buffer } = require('node:stream/consumers')
const { CompressionTypes, Kafka, Partitioners, logLevel } = require('kafkajs')

const FIELD_END = '<field>'
const RECORD_END = '<record>'
// Latin-1 maps each byte to one character and back.
const BYTES = 'latin1'

const [mode, servers, topic, ...rest] = process.argv.slice(2)
const kafka = new Kafka({
  brokers: servers.split(','),
  logLevel: logLevel.WARN,
  logCreator: () => ({ log }) => console.error(JSON.stringify(log)),
})

async function produce(codec, ...pairs) {
  const headers = Object.fromEntries(pairs.map((pair) => pair.split('=')))
  const records = (await buffer(process.stdin)).toString(BYTES).split(RECORD_END).slice(0, -1)
  const messages = records.map((record) => {
    const [key, value] = record.split(FIELD_END).map((field) => Buffer.from(field, BYTES))
    return { key, value, headers }
  })
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner })
  await producer.connect()
  await producer.send({ topic, messages, compression: { none: CompressionTypes.None, gzip: CompressionTypes.GZIP }[codec] })
  await producer.disconnect()
}

async function consume(groupId, count) {
  const consumer = kafka.consumer({ groupId, maxWaitTimeInMs: 100 })
  await consumer.connect()
  await consumer.subscribe({ topic, fromBeginning: true })
  let left = Number(count)
  await new Promise((done, failed) => {
    const eachMessage = async ({ message }) => {
      const headers = Buffer.from(Object.entries(message.headers).map(([name, value]) => `${name}=${value}`).join())
      const fields = [message.key, message.value, headers].map((field) => field.toString(BYTES))
      process.stdout.write(fields.join(FIELD_END) + RECORD_END, BYTES)
      left--
    }
    consumer.on(consumer.events.END_BATCH_PROCESS, () => left <= 0 && done())
    consumer.on(consumer.events.CRASH, ({ payload }) => payload.restart || failed(payload.error))
    consumer.run({ eachMessage }).catch(failed)
  })
  await consumer.disconnect()
}

;({ produce, consume })[mode](...rest).catch((error) => {
  console.error(error)
  process.exit(1)
})
