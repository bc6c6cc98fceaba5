"""Prints a query's rows and then where it ran. The driver turns autocommit off."""
import sys

import pymysql

port, sql = int(sys.argv[1]), sys.argv[2]
with pymysql.connect(host="127.0.0.1", port=port, user="root", database="shop") as connection:
    cursor = connection.cursor()
    cursor.execute(sql.replace("?", "%s"), (-5,))
    print(cursor.fetchall())
    cursor.execute("SHOW STATUS LIKE 'Last_query_engine'")
    print("".join(value for _, value in cursor.fetchall()))
