"""Two units served by pymodbus. Usage: pymodbus-slave.py tcp|rtuOverTcp PORT, or pymodbus-slave.py serial PATH"""

import asyncio
import sys

from pymodbus.constants import Endian
from pymodbus.datastore import ModbusServerContext, ModbusSlaveContext, ModbusSparseDataBlock
from pymodbus.payload import BinaryPayloadBuilder
from pymodbus.server.async_io import ModbusSerialServer, ModbusTcpServer
from pymodbus.transaction import ModbusRtuFramer, ModbusSocketFramer

# The byte and word order of ABCD, CDAB, BADC and DCBA, each at the next multiple of 20.
ORDERS = [(Endian.Big, Endian.Big), (Endian.Big, Endian.Little), (Endian.Little, Endian.Big), (Endian.Little, Endian.Little)]


def numbers():
    registers = {}
    for index, (byteorder, wordorder) in enumerate(ORDERS):
        builder = BinaryPayloadBuilder(byteorder=byteorder, wordorder=wordorder)
        builder.add_16bit_int(-185)
        builder.add_16bit_uint(65000)
        builder.add_32bit_int(-123456789)
        builder.add_32bit_uint(4000000001)
        builder.add_32bit_float(-18.3)
        builder.add_64bit_float(1234.56789)
        registers.update(enumerate(builder.to_registers(), index * 20))
    return registers


def unit(coils, discretes, holding, inputs):
    tables = dict(co=coils, di=discretes, hr=holding, ir=inputs)
    return ModbusSlaveContext(zero_mode=True, **{name: ModbusSparseDataBlock(cells) for name, cells in tables.items()})


async def serve(transport, where):
    units = {
        1: unit({0: 0}, {0: 0}, numbers(), {0: 0}),
        2: unit({4: 0}, dict(enumerate([0] * 9 + [1])), {10: 0x0A20, 12: 12}, {1: 0xFF47}),
    }
    context = ModbusServerContext(units, single=False)
    if transport == "serial":
        server = ModbusSerialServer(context, ModbusRtuFramer, port=where, baudrate=9600)
        await server.start()
    else:
        framer = ModbusSocketFramer if transport == "tcp" else ModbusRtuFramer
        server = ModbusTcpServer(context, framer, address=("127.0.0.1", int(where)), allow_reuse_address=True)
    print("serving", flush=True)
    await server.serve_forever()


asyncio.run(serve(*sys.argv[1:]))
