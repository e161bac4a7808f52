package ast

// CreateDatabase is CREATE DATABASE [IF NOT EXISTS] Name [COMMENT ...] [WITH DBPROPERTIES (...)].
// SCHEMA and NAMESPACE mean DATABASE in every command.
type CreateDatabase struct {
	Name        Name
	IfNotExists bool
	Comment     string
	Properties  []Option
}

// AlterDatabase is ALTER DATABASE Name with a [SetProperties] or a [SetComment].
type AlterDatabase struct {
	Name   Name
	Change Change
}

// DropDatabase is DROP DATABASE [IF EXISTS] Name [RESTRICT | CASCADE].
type DropDatabase struct {
	Name              Name
	IfExists, Cascade bool
}

// Use is USE [DATABASE] Name.
type Use struct{ Name Name }

// ShowDatabases is SHOW DATABASES [[LIKE] Pattern], with a pattern as in [ShowTables].
type ShowDatabases struct{ Pattern string }

// ShowCatalogs is SHOW CATALOGS [[LIKE] Pattern].
type ShowCatalogs struct{ Pattern string }

// ShowCurrentDatabase is SHOW CURRENT DATABASE.
type ShowCurrentDatabase struct{}

// DescribeDatabase is DESCRIBE DATABASE [EXTENDED] Name.
type DescribeDatabase struct {
	Name     Name
	Extended bool
}

func (*CreateDatabase) statement()      {}
func (*AlterDatabase) statement()       {}
func (*DropDatabase) statement()        {}
func (*Use) statement()                 {}
func (*ShowDatabases) statement()       {}
func (*ShowCatalogs) statement()        {}
func (*ShowCurrentDatabase) statement() {}
func (*DescribeDatabase) statement()    {}
