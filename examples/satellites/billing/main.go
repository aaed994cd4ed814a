package main

func main() {
	println("billing is up")
}
